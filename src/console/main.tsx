// The query console. Each view is a folder beside this file.
import { render } from "preact";
import { App } from "./app.tsx";

render(<App />, document.body);
