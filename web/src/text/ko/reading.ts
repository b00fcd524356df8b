import type { Texts } from "..";

export const reading: Texts["reading"] = {
  loadingNewer: "다음 메시지를 불러오는 중…",
  unread: "새 답변",
  toUnread: "읽지 않은 첫 답변",
  goesOn: "(답변의 나머지는 대화에 있습니다.)",
  copy: "메시지 복사",
  copyCode: "코드 복사",
  copying: { copied: "복사했습니다", failed: "복사하지 못했습니다" },
  askAgain: "다시 묻기",
  edit: "수정해서 다시 보내기",
  editHint:
    "새 메시지로 보냅니다. 원래 메시지는 남으며, 이미 읽은 에이전트는 그 내용을 기억합니다.",
  resend: "다시 보내기",
  delete: "메시지 삭제",
  deleteTitle: "이 메시지를 삭제할까요?",
  deleteText:
    "이 대화에서 영구히 삭제됩니다. 메시지를 읽거나 작성한 에이전트는 새 주제를 시작할 때까지 그 내용을 기억하며, 자체 파일에 보관할 수도 있습니다.",
  deleteConfirm: "삭제",
};
