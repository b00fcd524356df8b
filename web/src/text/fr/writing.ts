import type { Texts } from "..";

export const writing: Texts["writing"] = {
  attach: "Joindre des fichiers…",
  attachments: "Pièces jointes",
  attaching: (name) => `Ajout de ${name}…`,
  open: (name, size) => `Ouvrir ${name}, ${size}`,
  reveal: (name) => `Afficher ${name} dans son dossier`,
  remove: (name) => `Retirer ${name}`,
  drop: "Déposez pour joindre",
  membersAndFiles: "Membres et fichiers",
  largeFolder:
    "Ce grand dossier n’a été parcouru qu’en partie. Tapez d’abord un sous-dossier, comme @src/.",
};

export const prompts: Texts["prompts"] = {
  title: "Prompts enregistrés",
  one: "Prompt enregistré",
  loading: "Chargement…",
  none: "Enregistrez vos demandes fréquentes. Tapez / et le nom pour en insérer une dans votre message.",
  add: "Nouveau prompt",
  fromDraft: "Nouveau prompt à partir du brouillon",
  edit: (name) => `Modifier /${name}`,
  remove: (name) => `Supprimer /${name}`,
  confirm: (name) => `Supprimer /${name}\u00a0?`,
  forGood: "Cette action est irréversible.",
  delete: "Supprimer",
  name: "Nom, à taper après /",
  example: "relire",
  text: "Texte",
  save: "Enregistrer",
};

export const window: Texts["window"] = {
  pin: "Épingler",
  unpin: "Désépingler",
  detach: "Détacher dans une fenêtre",
  attach: "Remettre dans la barre des menus",
  larger: "Agrandir la fenêtre",
  smaller: "Rétrécir la fenêtre",
  reset: "Rétablir la taille de la fenêtre",
};
