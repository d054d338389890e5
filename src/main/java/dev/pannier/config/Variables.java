package dev.pannier.config;

import dev.pannier.common.Secrets;
import dev.pannier.common.Suggestions;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces `${VAR}` and `${VAR:-default}` from the environment. */
record Variables(Map<String, String> environment) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

  String expand(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(value(match.group(1), match.group(2))));
  }

  private String value(String name, @Nullable String fallback) {
    String value = environment.get(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw new IllegalArgumentException(
          "the environment variable %s is not set. %sSet it, or write ${%s:-default}."
              .formatted(name, Suggestions.hint(name, environment.keySet()), name));
    }
    if (Secrets.isSecretName(name)) {
      Secrets.register(value);
    }
    return value;
  }
}
