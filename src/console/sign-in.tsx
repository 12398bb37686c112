// Asks for credentials, once the controller has refused a call for want of them.
import { useState } from "preact/hooks";
import { refreshCatalog } from "./common/catalog.ts";
import { Notice } from "./common/parts.tsx";
import { messageOf, signIn } from "./common/session.ts";

export function SignIn() {
  const [problem, setProblem] = useState("");

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    try {
      await signIn(String(fields.get("name")), String(fields.get("secret")));
      await refreshCatalog();
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <form class="sign-in card" onSubmit={submit}>
      <h1 class="brand">Solera</h1>
      <label>
        User
        <input name="name" autocomplete="username" placeholder="Leave empty to use a token" />
      </label>
      <label>
        Password or token
        <input name="secret" type="password" autocomplete="current-password" required />
      </label>
      {problem && <Notice tone="error">{problem}</Notice>}
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
