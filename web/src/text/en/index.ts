export { default as messages } from "../../../../resources/messages/en.json";
export * from "./agents";
export * from "./channels";
export * from "./composer";
export * from "./conversation";
export * from "./questions";
export * from "./reading";
export * from "./shell";
export * from "./welcome";
