import type { Texts } from "..";

export const composer: Texts["composer"] = {
  label: "메시지",
  placeholder: (channel) => `#${channel}에 메시지 보내기`,
  placeholderWithMentions: (channel) => `#${channel}에 메시지 보내기, @로 멘션`,
  to: "받는 이:",
  stranger: (agent, channel) => `${agent}: #${channel}의 멤버가 아닙니다`,
  nobody: "답변할 에이전트가 없습니다",
  mentions: "멘션할 멤버",
  everyone: "이 채널의 모든 멤버",
  commands: (agent) => `${agent}의 명령`,
  noCommands: (agent) => `${agent}에는 명령이 없습니다.`,
  queue: "대기 중인 메시지",
  queuedFor: (agents) => `${agents}에게 전송 대기 중`,
  unqueue: "대기열에서 제거",
  send: "보내기",
  stop: "중지",
};
