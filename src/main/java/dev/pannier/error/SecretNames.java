package dev.pannier.error;

import java.util.Locale;
import java.util.regex.Pattern;

/** Judges by its name whether a header, parameter, property or variable holds a credential. */
public final class SecretNames {
  private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{Alnum}]+|(?<=[a-z])(?=[A-Z])");
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "token|secret|passw|passphrase|passcode|pwd|credential|signature|cookie|jaas|api ?key"
              + "|auth(?!or(?!i[sz]ation))|key ?\\d*$"
              + "|\\b(sig|pass|pw|pin|otp|jwt|hmac|bearer|assertion|sid|session( ?id)?|appid)$");

  /** As in `sort_key` and `pageToken`. */
  private static final Pattern OTHER_USE =
      Pattern.compile(
          "\\b(sort|sorting|order|group|primary|foreign|partition|row|range|start|end|field|filter"
              + "|search|project|issue|space|page|next|cursor|continuation|sync|max)"
              + " ?(key|token)s?$");

  private static final Pattern DESCRIPTION =
      Pattern.compile(
          "\\b(type|method|mode|scheme|mechanism|algorithm|protocol|provider|class|format|version"
              + "|url|uri|endpoint|host|location|path|file|name|user|username|email|field|scope|source"
              + "|limit|count|ttl|ms|seconds)s?$");

  private SecretNames() {}

  public static boolean isSecret(String name) {
    String words = words(name);
    return CREDENTIAL.matcher(words).find()
        && !OTHER_USE.matcher(words).find()
        && !isDescription(name);
  }

  /** Whether the name is that of a fact about a credential, as `token_type` or `auth_url` is. */
  public static boolean isDescription(String name) {
    return DESCRIPTION.matcher(words(name)).find();
  }

  private static String words(String name) {
    return WORD_BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
  }
}
