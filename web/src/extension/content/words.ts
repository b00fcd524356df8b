const WORDS = {
  en: { acting: (agent: string) => `Sidekicks: ${agent} is acting in this tab`, stop: "Stop" },
  fr: {
    acting: (agent: string) => `Sidekicks\u00a0: ${agent} agit dans cet onglet`,
    stop: "Arrêter",
  },
  ko: { acting: (agent: string) => `Sidekicks: 이 탭에서 ${agent} 작업 중`, stop: "중지" },
};

/** The banner's words, for the preference `language`. */
export function wordsIn(language: string): (typeof WORDS)["en"] {
  const wanted =
    language === "auto" ? navigator.languages.map((tag) => tag.split("-")[0]) : [language];
  return WORDS[wanted.find((tag) => tag === "en" || tag === "fr" || tag === "ko") ?? "en"];
}
