import type { Texts } from "..";

export const agents: Texts["agents"] = {
  title: "에이전트",
  inChannel: (channel) => `#${channel} 멤버`,
  others: "다른 에이전트",
  state: {
    stopped: "필요할 때 시작",
    starting: "시작하는 중",
    ready: "준비됨",
    busy: "작업 중",
    waiting: "응답을 기다리는 중",
    needs_login: "로그인 필요",
    failed: "실패",
    still_running: "아직 실행 중일 수 있음",
    unknown: "상태 알 수 없음",
  },
  outdated: "구성이 바뀌었습니다. 하던 일이 끝나면 다시 시작합니다.",
  start: "시작",
  restart: "재시작",
  forceRestart: "강제 재시작",
  confirmRestart: (agent) => `${agent} 에이전트를 재시작할까요?`,
  restartEnds: (count, channels) =>
    `${channels}에서 작성 중인 답변 ${count}개가 중단됩니다. 지금까지 쓴 내용은 보존됩니다.`,
};

export const session: Texts["session"] = {
  title: (channel) => `#${channel} 옵션`,
  open: "모드, 모델 및 옵션",
  opening: (agent) => `${agent} 준비 중…`,
  none: (agent) => `${agent}에는 선택할 모드, 모델, 옵션이 없습니다.`,
  closed: (agent) => `${agent}의 세션이 종료되었습니다.`,
  remembered: "선택한 내용은 이 채널에 저장됩니다.",
  context: "컨텍스트",
  contextShare: (share) => `컨텍스트 ${share}`,
  tokens: (used, size) => `토큰 ${size}개 중 ${used}개`,
  cost: "이 세션의 비용",
};

export const handOver: Texts["handOver"] = {
  title: "다른 에이전트와 계속하기",
  from: (agent) => `${agent} 대신 다른 에이전트와 계속하기`,
  to: (agent) => `${agent}에게 넘기기`,
  hint: (agent) => `지금까지의 대화를 받아 ${agent} 대신 이어 갑니다.`,
  joins: (channel) => `#${channel}에 참여합니다`,
};

export const login: Texts["login"] = {
  open: "로그인…",
  methods: (agent) => `${agent} 로그인 방법`,
  noMethods: (agent) => `여기서는 ${agent}에 로그인할 수 없습니다. 해당 프로그램에서 로그인하세요.`,
  inTerminal: "터미널이 열립니다",
  pending: "로그인하는 중입니다. 브라우저 창이 열리면 그곳에서 마치세요.",
  opening: "터미널을 여는 중…",
  finishInTerminal: "터미널 창에서 마친 다음 여기로 돌아오세요.",
  done: "로그인했습니다",
};
