import type { Language } from "../api/types";
import * as en from "./en";

/** The shape that every language fills. One that lacks a text or a sentence fails the type check. */
export type Texts = typeof en & { locale: string };

type Spoken = Exclude<Language, "auto">;

/** Only English is in the start-up script. */
const TRANSLATIONS: Record<Spoken, () => Promise<typeof en>> = {
  en: () => Promise.resolve(en),
  fr: () => import("./fr"),
  ko: () => import("./ko"),
};

let current = $state.raw<Texts>({ ...en, locale: localeOf("en") });
let latest: Spoken = "en";

/** The texts in the language on screen. What reads them follows a change of language. */
export const t = new Proxy({} as Texts, { get: (_, key: keyof Texts) => current[key] });

/** The language to use for the preference `language`, given the system's in their order. */
export function spoken(language: Language, system: readonly string[]): Spoken {
  const wanted = language === "auto" ? system.map((tag) => tag.slice(0, 3)) : [language];
  const bare = wanted.map((tag) => tag.replace(/[-_.]/, "").toLowerCase());
  return bare.find((tag): tag is Spoken => tag in TRANSLATIONS) ?? "en";
}

/** Changes `t` to `language`, once its texts have loaded. */
export async function speak(language: Spoken): Promise<void> {
  if (language === latest) return;
  latest = language;
  const texts = await TRANSLATIONS[language]();
  if (language === latest) current = { ...texts, locale: localeOf(language) };
}

/** The system's region still decides between 14:05 and 2:05 PM. */
function localeOf(language: Spoken): string {
  const { region } = new Intl.Locale(new Intl.DateTimeFormat().resolvedOptions().locale);
  return region ? `${language}-${region}` : language;
}
