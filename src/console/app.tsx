// The frame around the views: navigation, the theme, and signing in.
import { useEffect } from "preact/hooks";
import { ClusterView } from "./cluster/cluster-view.tsx";
import { refreshCatalog } from "./common/catalog.ts";
import { route } from "./common/route.ts";
import { credentials, needsSignIn, signOut } from "./common/session.ts";
import { theme, toggleTheme } from "./common/theme.ts";
import { QueryView } from "./query/query-view.tsx";
import { SignIn } from "./sign-in.tsx";
import { TablesView } from "./tables/tables-view.tsx";
import { Uploads } from "./tables/upload.tsx";

const VIEWS = { query: "Query", tables: "Tables", cluster: "Cluster" };

export function App() {
  useEffect(() => void refreshCatalog(), []);
  if (needsSignIn.value) return <SignIn />;
  const { view, name } = route.value;
  return (
    <>
      <header class="top">
        <span class="brand">Solera</span>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([key, title]) => (
            <a key={key} href={`#/${key}`} aria-current={view === key ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <button type="button" class="quiet" onClick={toggleTheme}>
          {theme.value === "dark" ? "Light theme" : "Dark theme"}
        </button>
        {credentials.value && (
          <button type="button" class="quiet" onClick={signOut}>
            Sign out {credentials.value.name}
          </button>
        )}
      </header>
      {/* It stays mounted, so that the editor keeps its undo history and the grid its place. */}
      <QueryView hidden={view !== "query"} />
      {view === "tables" && <TablesView selected={name} />}
      {view === "cluster" && <ClusterView />}
      <Uploads />
    </>
  );
}
