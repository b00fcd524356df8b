/** A React form whose fields are all controlled. It sends its state, and never reads the elements. */
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

function Form() {
  const [state, setState] = useState({ name: "", plan: "free", news: false, notes: "", code: "" });
  const [isSent, setSent] = useState(false);
  const field = (key: "name" | "plan" | "notes" | "code", keep = (value: string) => value) => ({
    value: state[key],
    onChange: ({ target }: { target: { value: string } }) =>
      setState({ ...state, [key]: keep(target.value) }),
  });
  const onSubmit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    void fetch("/signup", { method: "POST", body: JSON.stringify(state) }).then(() =>
      setSent(true),
    );
  };
  if (isSent) return h("h1", null, `Welcome, ${state.name}`);
  const plans = ["Free", "Team"].map((name) =>
    h("option", { key: name, value: name.toLowerCase() }, name),
  );
  const toggle = () => setState({ ...state, news: !state.news });
  return h(
    "form",
    { onSubmit },
    h("p", null, h("label", null, "Name ", h("input", field("name")))),
    h(
      "p",
      null,
      h(
        "label",
        null,
        "Code ",
        h(
          "input",
          field("code", (value) => value.replace(/\D/g, "")),
        ),
      ),
    ),
    h("p", null, h("label", null, "Plan ", h("select", field("plan"), plans))),
    h(
      "p",
      null,
      h(
        "label",
        null,
        h("input", { type: "checkbox", checked: state.news, onChange: toggle }),
        "News",
      ),
    ),
    h("p", null, h("label", null, "Notes ", h("textarea", field("notes")))),
    h("button", null, "Sign up"),
    h("output", { hidden: true }, JSON.stringify(state)),
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(h(Form));
