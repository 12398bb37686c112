// Settings for a test that names config keys and query options in one list.
import { defaultSettings, isConfigKey, withConfig, withOptions } from "../../src/settings/settings.ts";

export function settingsOf(pairs) {
  const options = pairs.filter(([name]) => !isConfigKey(name));
  return withOptions(withConfig(defaultSettings, pairs), options);
}
