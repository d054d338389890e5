package dev.pannier.error;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.net.URLEncoder;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The credentials that this process holds, so that no message can repeat one. */
public final class Secrets {
  /** Hiding anything shorter would blank out ordinary words and numbers. */
  private static final int SHORTEST = 4;

  /** Each reading of the configuration registers its credentials again, so only old ones go. */
  private static final int MOST_CONFIGURED = 4096;

  private static final int MOST_CLIENTS = 1024;
  private static final int MOST_TOKENS_OF_A_CLIENT = 32;

  private static final Set<String> CONFIGURED = new LinkedHashSet<>();
  private static final Map<Object, Set<String>> ISSUED = new LinkedHashMap<>(16, 0.75f, true);

  private static List<String> spellings = List.of();
  private static boolean changed;

  private Secrets() {}

  /** Registers a credential that lasts as long as the configuration does. */
  public static synchronized void register(String secret) {
    add(CONFIGURED, secret, MOST_CONFIGURED);
  }

  /** Registers a token that a server has issued. It displaces only that client's old ones. */
  public static synchronized void registerIssued(Object client, String token) {
    Set<String> tokens = ISSUED.computeIfAbsent(client, key -> new LinkedHashSet<>());
    add(tokens, token, MOST_TOKENS_OF_A_CLIENT);
    dropOldest(ISSUED.keySet(), MOST_CLIENTS);
  }

  private static void add(Set<String> known, String secret, int most) {
    String stripped = secret.strip();
    if (stripped.length() >= SHORTEST) {
      changed |= !known.remove(stripped);
      known.add(stripped);
      dropOldest(known, most);
    }
  }

  private static void dropOldest(Collection<?> known, int most) {
    if (known.size() > most) {
      known.remove(known.iterator().next());
    }
  }

  /** The text, with `***` for each stretch that belongs to a credential. They may overlap. */
  public static String hide(String text) {
    BitSet covered = new BitSet();
    for (String secret : spellings()) {
      for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
        covered.set(at, at + secret.length());
      }
    }
    StringBuilder hidden = new StringBuilder();
    int position = 0;
    for (int at = covered.nextSetBit(0); at >= 0; at = covered.nextSetBit(position)) {
      hidden.append(text, position, at).append("***");
      position = covered.nextClearBit(at);
    }
    return position == 0 ? text : hidden.append(text, position, text.length()).toString();
  }

  private static synchronized List<String> spellings() {
    if (changed) {
      spellings =
          Stream.concat(CONFIGURED.stream(), ISSUED.values().stream().flatMap(Set::stream))
              .flatMap(Secrets::spellingsOf)
              .distinct()
              .toList();
      changed = false;
    }
    return spellings;
  }

  /** A credential as it is, in a form, in a URL and in a JSON string. */
  private static Stream<String> spellingsOf(String secret) {
    String inForm = URLEncoder.encode(secret, UTF_8);
    String inUrl = inForm.replace("+", "%20");
    String strict = inUrl.replace("*", "%2A");
    String inJson = new String(JsonStringEncoder.getInstance().quoteAsString(secret));
    return Stream.of(secret, inForm, inUrl, strict, strict.replace("%7E", "~"), inJson);
  }
}
