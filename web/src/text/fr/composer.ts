import type { Texts } from "..";

export const composer: Texts["composer"] = {
  label: "Message",
  placeholder: (channel) => `Écrire dans #${channel}`,
  placeholderWithMentions: (channel) => `Écrire dans #${channel}, ou @ pour mentionner`,
  to: "À",
  stranger: (agent, channel) => `${agent} n’est pas dans #${channel}`,
  nobody: "Personne ici pour répondre",
  mentions: "Membres à mentionner",
  everyone: "Tout le monde dans ce canal",
  commands: (agent) => `Commandes pour ${agent}`,
  noCommands: (agent) => `${agent} n’a pas de commande.`,
  queue: "Messages en attente",
  queuedFor: (agents) => `En attente pour ${agents}`,
  unqueue: "Retirer de la file d’attente",
  send: "Envoyer",
  stop: "Arrêter",
};
