import type { Texts } from "..";

export const agents: Texts["agents"] = {
  title: "Agents",
  inChannel: (channel) => `Dans #${channel}`,
  others: "Autres agents",
  state: {
    stopped: "Démarre au besoin",
    starting: "Démarrage",
    ready: "Prêt",
    busy: "Au travail",
    waiting: "Vous attend",
    needs_login: "Connexion requise",
    failed: "En échec",
    still_running: "Peut-être encore actif",
    unknown: "État inconnu",
  },
  outdated: "Sa configuration a changé. Il redémarrera dès qu’il sera libre.",
  start: "Démarrer",
  restart: "Redémarrer",
  forceRestart: "Forcer le redémarrage",
  confirmRestart: (agent) => `Redémarrer ${agent} ?`,
  restartEnds: (count, channels) =>
    count === 1
      ? `Cela met fin à sa réponse dans ${channels}. Ce qui est déjà écrit est conservé.`
      : `Cela met fin à ses ${count} réponses dans ${channels}. Ce qui est déjà écrit est conservé.`,
};

export const session: Texts["session"] = {
  title: (channel) => `Options dans #${channel}`,
  open: "Mode, modèle et options",
  opening: (agent) => `${agent} se prépare…`,
  none: (agent) => `${agent} ne propose ni mode, ni modèle, ni option.`,
  closed: (agent) => `${agent} a fermé sa session.`,
  remembered: "Vos choix sont mémorisés pour ce canal.",
  context: "Contexte",
  contextShare: (share) => `${share} du contexte`,
  tokens: (used, size) => `${used} jetons sur ${size}`,
  cost: "Coût de cette session",
};

export const handOver: Texts["handOver"] = {
  title: "Continuer avec un autre agent",
  from: (agent) => `Continuer avec un autre agent plutôt qu’avec ${agent}`,
  to: (agent) => `Continuer avec ${agent}`,
  hint: (agent) => `Il remplace ${agent} et reçoit la conversation en cours.`,
  joins: (channel) => `Rejoint #${channel}`,
};

export const login: Texts["login"] = {
  open: "Se connecter…",
  methods: (agent) => `Façons de se connecter à ${agent}`,
  noMethods: (agent) =>
    `${agent} ne permet pas de se connecter d’ici. Connectez-vous avec son propre programme.`,
  inTerminal: "Ouvre un terminal",
  pending: "Connexion en cours. Si une fenêtre de navigateur s’ouvre, terminez-y la connexion.",
  opening: "Ouverture d’un terminal…",
  finishInTerminal: "Terminez dans la fenêtre du terminal, puis revenez ici.",
  done: "La connexion est faite",
};
