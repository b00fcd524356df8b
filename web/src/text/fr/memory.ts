import type { Texts } from "..";

export const toolkits: Texts["toolkits"] = {
  title: "Outils",
  offers: {
    data: "Interroger vos bases de données",
    memory: "Consulter et proposer des souvenirs",
    browser: "Agir dans votre navigateur",
  },
};

export const memory: Texts["memory"] = {
  title: "Mémoire",
  loading: "Chargement…",
  none: "Rien n'est encore retenu. Commencez un message par « retiens que », ou ajoutez un fait ici.",
  filter: "Filtrer",
  noMatch: "Aucun fait ne correspond.",
  more: (count) => `Encore ${count}. Filtrez pour les trouver.`,
  add: "Nouveau fait",
  edit: (fact) => `Modifier : ${fact}`,
  remove: (fact) => `Oublier : ${fact}`,
  confirm: "Oublier ceci définitivement ?",
  forget: "Oublier",
  text: "Fait",
  example: "Nous publions le jeudi.",
  where: "Valable dans",
  everywhere: "Tous les canaux",
  pin: "L'envoyer avec chaque message",
  pinned: "épinglé",
  by: (agent) => `proposé par ${agent}`,
  save: "Enregistrer",
};
