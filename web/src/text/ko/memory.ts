import type { Texts } from "..";

export const toolkits: Texts["toolkits"] = {
  title: "도구",
  offers: {
    data: "데이터베이스 조회",
    memory: "기억 검색 및 제안",
    browser: "브라우저에서 작업",
  },
};

export const memory: Texts["memory"] = {
  title: "기억",
  loading: "불러오는 중…",
  none: "아직 기억한 내용이 없습니다. 메시지를 “기억해 줘:”로 시작하거나 여기에 추가하세요.",
  filter: "필터",
  noMatch: "일치하는 사실이 없습니다.",
  more: (count) => `${count}개가 더 있습니다. 필터로 찾으세요.`,
  add: "새 사실",
  edit: (fact) => `편집: ${fact}`,
  remove: (fact) => `잊기: ${fact}`,
  confirm: "이 내용을 완전히 잊을까요?",
  forget: "잊기",
  text: "사실",
  example: "목요일마다 출시합니다.",
  where: "적용 범위",
  everywhere: "모든 채널",
  pin: "모든 메시지와 함께 보내기",
  pinned: "고정됨",
  by: (agent) => `${agent} 제안`,
  save: "저장",
};
