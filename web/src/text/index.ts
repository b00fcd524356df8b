export { t, type Texts } from "./language.svelte";
