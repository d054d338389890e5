package dev.pannier.source.http;

import dev.pannier.config.Auth;
import dev.pannier.error.SecretNames;
import dev.pannier.error.Secrets;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The credentials of one configured request, to be recognised in a request for another origin.
 * {@link Secrets} alone would not do, since it leaves out those that are too short to hide in a
 * message. A link's own signature is none of them, and may be sent.
 */
final class OwnCredentials {
  /** A name and its value within a text, as in a form, JSON, GraphQL or another address. */
  private static final Pattern PAIR =
      Pattern.compile("(?<![\\w.-])(?=([\\w.-]++)[\"']?\\s*+[=:>]\\s*+[\"']?([^&;,\\s\"'<)}]++))");

  private static final Pattern NO_CREDENTIAL = Pattern.compile("(?i)|true|false|null|none");
  private static final Pattern FIELD_NAME = Pattern.compile("[A-Za-z_.]+");
  private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,3}");

  /** Anything shorter turns up inside other values by chance. */
  private static final int DISTINCTIVE_LENGTH = 8;

  private final List<String> values;

  private OwnCredentials(Stream<String> values) {
    this.values = values.filter(NO_CREDENTIAL.asMatchPredicate().negate()).toList();
  }

  static OwnCredentials of(Auth auth) {
    return new OwnCredentials(secretsOf(auth));
  }

  static OwnCredentials of(
      @Nullable Auth auth, RequestTemplate template, Map<String, String> environment) {
    Request request = template.fill(Map.of());
    Stream<Parameter> headers =
        request.headers().entrySet().stream()
            .map(header -> new Parameter(List.of(header.getKey()), header.getValue()));
    List<String> secretVariables =
        environment.keySet().stream().filter(SecretNames::isSecret).map(environment::get).toList();
    Stream<String> configured =
        Stream.concat(partsOf(request), headers)
            .filter(part -> isNamedAsCredential(part) || secretVariables.contains(part.value()))
            .map(Parameter::value);
    Stream<String> inPath = segmentsOf(request.url()).filter(OwnCredentials::holdsSecret);
    return new OwnCredentials(Stream.of(secretsOf(auth), configured, inPath).flatMap(all -> all));
  }

  private static Stream<String> secretsOf(@Nullable Auth auth) {
    if (auth instanceof Auth.Bearer bearer) {
      return Stream.of(bearer.token().strip());
    }
    if (auth instanceof Auth.Basic basic) {
      return Stream.of(basic.password());
    }
    if (auth instanceof Auth.ApiKey key) {
      return Stream.of(key.apiKey());
    }
    return auth instanceof Auth.OAuth2 client
        ? Stream.concat(Stream.of(client.clientSecret()), Stream.ofNullable(client.refreshToken()))
        : Stream.empty();
  }

  boolean areIn(Request request) {
    String query = String.valueOf(request.url().getRawQuery());
    Stream<Parameter> path =
        segmentsOf(request.url()).map(segment -> new Parameter(List.of(), segment));
    return Stream.concat(partsOf(request), path).anyMatch(this::isOwn)
        || holdsSecret(query + " " + Urls.decode(query) + " " + request.bodyText());
  }

  private boolean isOwn(Parameter part) {
    if (SMALL_NUMBER.matcher(part.value()).matches() && !isNamedAsCredential(part)) {
      return false;
    }
    return values.contains(part.value())
        || values.stream()
            .anyMatch(own -> own.length() >= DISTINCTIVE_LENGTH && part.value().contains(own));
  }

  private static boolean isNamedAsCredential(Parameter part) {
    // In a filter such as {key: status, value: open}, the key is the name of a field.
    boolean namesField =
        part.path().size() > 1
            && part.name().equals("key")
            && FIELD_NAME.matcher(part.value()).matches();
    return part.path().stream()
        .limit(part.path().size() - (namesField ? 1L : 0L))
        .anyMatch(SecretNames::isSecret);
  }

  private static boolean holdsSecret(String text) {
    return !Secrets.hide(text).equals(text);
  }

  private static Stream<String> segmentsOf(URI url) {
    return Stream.of(url.getPath().split("/"));
  }

  private static Stream<Parameter> partsOf(Request request) {
    return Parameter.allOf(request).stream()
        .flatMap(whole -> Stream.concat(Stream.of(whole), pairsIn(whole)));
  }

  private static Stream<Parameter> pairsIn(Parameter whole) {
    return PAIR.matcher(whole.value())
        .results()
        .map(pair -> whole.inner(pair.group(1), Urls.decode(pair.group(2))));
  }
}
