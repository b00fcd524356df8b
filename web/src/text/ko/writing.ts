import type { Texts } from "..";

export const writing: Texts["writing"] = {
  attach: "파일 첨부…",
  attachments: "첨부 파일",
  attaching: (name) => `${name} 첨부 중…`,
  open: (name, size) => `${name} 열기, ${size}`,
  reveal: (name) => `폴더에서 ${name} 보기`,
  remove: (name) => `${name} 제거`,
  drop: "여기에 놓아 첨부하세요",
  membersAndFiles: "멤버와 파일",
  largeFolder: "폴더가 커서 일부만 검색했습니다. @src/처럼 하위 폴더를 먼저 입력하세요.",
};

export const prompts: Texts["prompts"] = {
  title: "저장된 프롬프트",
  one: "저장된 프롬프트",
  loading: "불러오는 중…",
  none: "자주 하는 요청을 저장하세요. /와 이름을 입력하면 메시지에 들어갑니다.",
  add: "새 프롬프트",
  fromDraft: "초안으로 새 프롬프트 만들기",
  edit: (name) => `/${name} 편집`,
  remove: (name) => `/${name} 삭제`,
  confirm: (name) => `/${name} 프롬프트를 삭제할까요?`,
  forGood: "되돌릴 수 없습니다.",
  delete: "삭제",
  name: "/ 뒤에 입력할 이름",
  example: "검토",
  text: "내용",
  save: "저장",
};

export const window: Texts["window"] = {
  pin: "열어 두기",
  unpin: "열어 두기 해제",
  detach: "별도 창으로 분리",
  attach: "메뉴 막대로 되돌리기",
  larger: "창 크게",
  smaller: "창 작게",
  reset: "창 크기 초기화",
};
