import type { Texts } from "..";

export const question: Texts["question"] = {
  asks: {
    permission: (agent) => `${agent} demande une autorisation`,
    form: (agent) => `${agent} a une question`,
    login: (agent) => `${agent} ne peut pas encore répondre`,
    budget: (agent) => `${agent} est en pause`,
  },
  run: "Exécuter cette commande ?",
  folder: "Dossier",
  allow: "Autoriser",
  always: "Toujours ici",
  alwaysCommand: (agent) =>
    `« Toujours ici » permet à ${agent} d’exécuter exactement cette commande dans ce dossier sans demander.`,
  alwaysTool: (agent, tool) =>
    `« Toujours ici » permet à ${agent} d’utiliser l’outil « ${tool} » dans ce dossier sans demander.`,
  deny: "Refuser",
  loginHint: "Votre message attend, et sera envoyé après la connexion.",
  budgetHint: "Autoriser accorde le même montant une fois de plus pour aujourd’hui.",
  open: (channel) => `Ouvrir #${channel}`,
  elsewhere: (agent, channel) => `${agent} vous attend dans #${channel}`,
};

export const form: Texts["form"] = {
  submit: "Envoyer",
  decline: "Refuser",
  optional: "facultatif",
  noChoice: "Aucun",
  required: "Une réponse est nécessaire.",
  number: "Saisissez un nombre, par exemple 1.5.",
  integer: "Saisissez un nombre entier.",
  least: {
    text: (limit) => `Saisissez au moins ${limit} caractères.`,
    number: (limit) => `Saisissez ${limit} ou plus.`,
    many: (limit) => `Choisissez-en au moins ${limit}.`,
  },
  most: {
    text: (limit) => `Saisissez au plus ${limit} caractères.`,
    number: (limit) => `Saisissez ${limit} ou moins.`,
    many: (limit) => `Choisissez-en au plus ${limit}.`,
  },
};

export const inbox: Texts["inbox"] = {
  title: "Demandes",
  withCount: (count) => `Demandes : ${count} en attente`,
  waiting: "En attente",
  noQuestions: "Rien ne vous attend",
  noQuestionsHint: "Les questions de tous les canaux sont réunies ici.",
  rules: "Toujours autorisé",
  noRules: "Rien n’est toujours autorisé",
  noRulesHint: "Vos réponses « Toujours ici » sont listées ici, et peuvent être révoquées.",
  tool: (name) => `L’outil « ${name} »`,
  place: (agent, place) => `${agent} dans ${place}`,
  revoke: "Révoquer",
  log: "Décisions",
  loadingLog: "Chargement des décisions…",
  noDecisions: "Pas encore de décision",
  noDecisionsHint: "Chaque réponse est notée ici, qu’elle vienne de vous ou d’une règle.",
  older: "Afficher les décisions précédentes",
  outcome: {
    allowed: "Autorisé",
    allowed_always: "Toujours autorisé",
    denied: "Refusé",
    answered: "Répondu",
    cancelled: "Annulé",
  },
  by: {
    person: "par vous",
    rule: "par une règle",
    policy: "par ses autorisations",
    turn: "avec la réponse",
  },
};
