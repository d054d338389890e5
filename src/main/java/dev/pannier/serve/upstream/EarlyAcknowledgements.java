package dev.pannier.serve.upstream;

import dev.pannier.config.CamelConfig;
import dev.pannier.config.Route;
import dev.pannier.error.UsageFailure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.ResequenceDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.WireTapDefinition;

/** Finds what lets an upstream acknowledge a message before `pannier:` has stored it. */
final class EarlyAcknowledgements {
  private static final Set<Class<?>> DETACHING_STEPS =
      Set.of(
          AggregateDefinition.class,
          ResequenceDefinition.class,
          WireTapDefinition.class,
          OnCompletionDefinition.class);

  /** One of the project's Camel routes. */
  private record Flow(
      String file, EndpointUri from, RouteDefinition definition, List<EndpointUri> destinations) {
    String component() {
      return from.uri().replaceFirst(":.*", "");
    }
  }

  private record Cause(String what, String remedy) {}

  private final CamelContext camel;
  private final Map<String, Flow> flows = new LinkedHashMap<>();

  EarlyAcknowledgements(CamelContext camel) {
    this.camel = camel;
  }

  /** Takes the Camel routes that are new since the last call to be this file's. */
  void loaded(String file) {
    for (org.apache.camel.Route route : camel.getRoutes()) {
      if (route.getRoute() instanceof RouteDefinition definition
          && !flows.containsKey(route.getId())) {
        EndpointUri from = new EndpointUri(route.getEndpoint().getEndpointUri());
        List<EndpointUri> destinations = EndpointUri.destinationsOf(definition.getOutputs(), camel);
        flows.put(route.getId(), new Flow(file, from, definition, destinations));
      }
    }
  }

  /** Refuses them ahead of each route that does not allow loss. */
  void refuse(List<Route> routes) {
    List<String> guarded =
        routes.stream()
            .filter(route -> route.config().source() instanceof CamelConfig own && !own.allowLoss())
            .map(Route::name)
            .toList();
    for (Flow flow : flows.values()) {
      causeInFrom(flow).ifPresent(cause -> refuse(flow, cause, flow.destinations, guarded));
      for (ProcessorDefinition<?> step :
          ProcessorDefinitionHelper.filterTypeInOutputs(
              flow.definition.getOutputs(), ProcessorDefinition.class)) {
        if (DETACHING_STEPS.contains(step.getClass())) {
          Cause cause = new Cause(step.getShortName(), "Send to pannier: outside it");
          refuse(flow, cause, EndpointUri.destinationsOf(List.of(step), camel), guarded);
        }
      }
    }
  }

  private Optional<Cause> causeInFrom(Flow flow) {
    EndpointUri from = flow.from;
    String remedy =
        switch (flow.component()) {
          case "seda", "stub", "disruptor", "disruptor-vm" ->
              isAlwaysAwaited(from) ? null : "Use direct: instead";
          case "kafka" -> from.has("breakOnFirstError=false") ? "Remove breakOnFirstError" : null;
          // Spring's listener acknowledges before it calls the route.
          case "jms", "activemq", "activemq6", "amqp" ->
              from.has("transacted=true") || from.has("acknowledgementModeName=CLIENT_ACKNOWLEDGE")
                  ? null
                  : "Add transacted=true to its uri";
          default -> null;
        };
    return Optional.ofNullable(remedy).map(text -> new Cause(flow.component() + ":", text));
  }

  private boolean isAlwaysAwaited(EndpointUri queue) {
    List<EndpointUri> senders =
        flows.values().stream()
            .flatMap(flow -> flow.destinations.stream())
            .filter(destination -> destination.mayBe(queue.uri()))
            .toList();
    return !senders.isEmpty()
        && senders.stream().allMatch(sender -> sender.has("waitForTaskToComplete=Always"));
  }

  private void refuse(Flow flow, Cause cause, List<EndpointUri> behind, List<String> guarded) {
    Set<EndpointUri> reached = reachedFrom(behind);
    for (String route : guarded) {
      if (reached.stream().anyMatch(destination -> destination.mayBe("pannier:" + route))) {
        throw new UsageFailure(
            "%1$s: %2$s lets a message be acknowledged before pannier:%3$s has stored it, so it can be lost. %4$s. If that loss is acceptable, write source: {camel: {allow_loss: true}} in routes/%3$s.yaml."
                .formatted(flow.file, cause.what, route, cause.remedy));
      }
    }
  }

  /** A broker or a folder in between keeps the message, so only calls within Camel are followed. */
  private Set<EndpointUri> reachedFrom(List<EndpointUri> first) {
    Set<EndpointUri> reached = new HashSet<>();
    for (Deque<EndpointUri> open = new ArrayDeque<>(first); !open.isEmpty(); ) {
      EndpointUri destination = open.pop();
      if (reached.add(destination)) {
        flows.values().stream()
            .filter(flow -> flow.component().matches("direct|seda|stub|disruptor.*"))
            .filter(flow -> destination.mayBe(flow.from.uri()))
            .forEach(flow -> open.addAll(flow.destinations));
      }
    }
    return reached;
  }
}
