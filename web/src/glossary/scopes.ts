import { t } from "../text";

/** A scope as the person reads it. */
export function scopeName(scope: string): string {
  if (scope.startsWith("channel:")) return scope.replace("channel:", "#");
  return scope.startsWith("team:")
    ? t.glossary.team(scope.replace("team:", ""))
    : t.glossary.global;
}

/** For a `Select`. */
export function scopeChoices(scopes: string[]): { value: string; name: string }[] {
  return scopes.map((value) => ({ value, name: scopeName(value) }));
}
