import type { Panel } from "../state/app.svelte";

export const GLOSSARY_TABS = ["glossary", "proposals", "ingest"] as const;
export type GlossaryTab = (typeof GLOSSARY_TABS)[number];

/** The tab of the glossary that `panel` is, if it is one. */
export function glossaryTab(panel: Panel | null): GlossaryTab | undefined {
  return GLOSSARY_TABS.find((tab) => tab === panel);
}
