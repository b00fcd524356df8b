export { default as Confirm } from "../controls/Confirm.svelte";
export { default as Menu } from "./Menu.svelte";
export { default as Panels } from "./Panels.svelte";
