import type { Texts } from "..";

export const reading: Texts["reading"] = {
  loadingNewer: "Chargement des messages suivants…",
  unread: "Nouveau",
  toUnread: "Première réponse non lue",
  goesOn: "(La réponse continue dans la conversation.)",
  copy: "Copier le message",
  copyCode: "Copier le code",
  copying: { copied: "Copié", failed: "Copie impossible" },
  askAgain: "Redemander",
  edit: "Modifier et renvoyer",
  editHint:
    "Un nouveau message sera envoyé. L’original reste, et les agents qui l’ont lu s’en souviennent.",
  resend: "Renvoyer",
  delete: "Supprimer le message",
  deleteTitle: "Supprimer ce message ?",
  deleteText:
    "Il disparaît définitivement de cette conversation. Un agent qui l’a lu ou écrit s’en souvient jusqu’au prochain nouveau sujet, et peut le garder dans ses propres fichiers.",
  deleteConfirm: "Supprimer",
};
