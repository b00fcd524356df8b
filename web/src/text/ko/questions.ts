import type { Texts } from "..";

export const question: Texts["question"] = {
  asks: {
    permission: (agent) => `${agent}의 권한 요청`,
    form: (agent) => `${agent}의 질문`,
    login: (agent) => `${agent}: 아직 답변할 수 없습니다`,
    budget: (agent) => `${agent}: 일시 정지됨`,
  },
  run: "이 명령을 실행할까요?",
  folder: "폴더",
  allow: "허용",
  always: "여기서 항상 허용",
  alwaysCommand: (agent) =>
    `“여기서 항상 허용”을 선택하면 ${agent} 에이전트가 이 폴더에서 정확히 이 명령을 묻지 않고 실행합니다.`,
  alwaysTool: (agent, tool) =>
    `“여기서 항상 허용”을 선택하면 ${agent} 에이전트가 이 폴더 안에서 “${tool}” 도구를 묻지 않고 사용합니다.`,
  deny: "거부",
  loginHint: "메시지는 대기하다가 로그인하면 전송됩니다.",
  budgetHint: "허용하면 오늘 같은 금액을 한 번 더 쓸 수 있습니다.",
  open: (channel) => `#${channel} 열기`,
  elsewhere: (agent, channel) => `${agent}: #${channel}에서 응답을 기다립니다`,
};

export const form: Texts["form"] = {
  submit: "제출",
  decline: "거절",
  optional: "선택 사항",
  noChoice: "없음",
  required: "필수 항목입니다.",
  number: "숫자를 입력하세요(예: 1.5).",
  integer: "정수를 입력하세요.",
  least: {
    text: (limit) => `${limit}자 이상 입력하세요.`,
    number: (limit) => `${limit} 이상을 입력하세요.`,
    many: (limit) => `${limit}개 이상 선택하세요.`,
  },
  most: {
    text: (limit) => `${limit}자 이하로 입력하세요.`,
    number: (limit) => `${limit} 이하를 입력하세요.`,
    many: (limit) => `${limit}개 이하로 선택하세요.`,
  },
};

export const inbox: Texts["inbox"] = {
  title: "요청함",
  withCount: (count) => `요청함: ${count}개 대기 중`,
  waiting: "대기 중",
  noQuestions: "기다리는 요청이 없습니다",
  noQuestionsHint: "모든 채널의 질문이 여기에 모입니다.",
  rules: "항상 허용",
  noRules: "항상 허용한 항목이 없습니다",
  noRulesHint: "“여기서 항상 허용”으로 답한 항목이 여기에 표시되며 철회할 수 있습니다.",
  tool: (name) => `“${name}” 도구`,
  place: (agent, place) => `${agent} · ${place}`,
  revoke: "철회",
  log: "결정 기록",
  loadingLog: "결정 기록을 불러오는 중…",
  noDecisions: "아직 결정 기록이 없습니다",
  noDecisionsHint: "직접 답했든 규칙이 답했든 모든 결정이 여기에 기록됩니다.",
  older: "이전 결정 보기",
  outcome: {
    allowed: "허용됨",
    allowed_always: "항상 허용됨",
    denied: "거부됨",
    answered: "답변함",
    cancelled: "취소됨",
  },
  by: {
    person: "(직접)",
    rule: "(규칙)",
    policy: "(권한 설정)",
    turn: "(답변 종료)",
  },
};
