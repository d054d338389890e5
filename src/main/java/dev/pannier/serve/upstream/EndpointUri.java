package dev.pannier.serve.upstream;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.model.DynamicRouterDefinition;
import org.apache.camel.model.EnrichDefinition;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.RoutingSlipDefinition;
import org.apache.camel.model.SendDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.model.language.ExpressionDefinition;

/** An endpoint as a Camel route names it. What is only known for each message may be anything. */
record EndpointUri(String uri) {
  private static final String COMPUTED = "${}";
  private static final Pattern EXPRESSION = Pattern.compile("\\$(?:simple)?\\{.*}|\\{\\{.*}}");

  /** Where these steps send to, and all that are nested in them. */
  static List<EndpointUri> destinationsOf(List<ProcessorDefinition<?>> steps, CamelContext camel) {
    return ProcessorDefinitionHelper.filterTypeInOutputs(steps, ProcessorDefinition.class).stream()
        .flatMap(EndpointUri::written)
        .map(uri -> new EndpointUri(resolved(uri.strip(), camel)))
        .toList();
  }

  private static Stream<String> written(ProcessorDefinition<?> step) {
    if (step instanceof SendDefinition<?> send) {
      return Stream.ofNullable(send.getEndpointUri());
    }
    if (step instanceof ToDynamicDefinition dynamic) {
      return Stream.ofNullable(dynamic.getUri());
    }
    if (step instanceof RecipientListDefinition
        || step instanceof RoutingSlipDefinition
        || step instanceof DynamicRouterDefinition
        || step instanceof EnrichDefinition) {
      ExpressionDefinition list = ((ExpressionNode) step).getExpression();
      return List.of("constant", "simple").contains(list.getLanguage())
          ? Arrays.stream(requireNonNullElse(list.getExpression(), COMPUTED).split(","))
          : Stream.of(COMPUTED);
    }
    return Stream.empty();
  }

  private static String resolved(String uri, CamelContext camel) {
    try {
      return camel.resolvePropertyPlaceholders(uri);
    } catch (IllegalArgumentException parameterOfTemplate) {
      return uri;
    }
  }

  boolean mayBe(String endpoint) {
    return Arrays.stream(EXPRESSION.split(withoutOptions(uri), -1))
        .map(Pattern::quote)
        .collect(joining(".*"))
        .transform(withoutOptions(endpoint)::matches);
  }

  /** Whether it sets this option, whatever the letter case. */
  boolean has(String option) {
    return Pattern.compile("(?i)[?&]" + Pattern.quote(option) + "(&|$)").matcher(uri).find();
  }

  private static String withoutOptions(String uri) {
    return uri.replaceFirst("\\?.*", "").replaceFirst("://", ":");
  }
}
