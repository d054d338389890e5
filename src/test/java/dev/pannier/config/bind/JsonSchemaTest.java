package dev.pannier.config.bind;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.pannier.config.RouteConfig;
import dev.pannier.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonSchemaTest {
  private static List<String> objections(Class<?> record, String yaml) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(JsonSchema.of(record).toString())
        .validate(yaml, InputFormat.YAML)
        .stream()
        .map(Object::toString)
        .toList();
  }

  @Test
  void theExampleShopIsValid() throws IOException {
    assertThat(objections(Settings.class, Files.readString(Path.of("config/pannier.yaml"))))
        .isEmpty();
    try (Stream<Path> routes = Files.list(Path.of("routes"))) {
      assertThat(routes)
          .isNotEmpty()
          .allSatisfy(
              route ->
                  assertThat(objections(RouteConfig.class, Files.readString(route))).isEmpty());
    }
  }

  @Test
  void shorthandsAndVariablesAreValid() {
    assertThat(
            objections(
                RouteConfig.class,
                """
                source: camel
                primary_key: [a, 7]
                schedule: 15m
                deletes: {flag: gone}
                extract: '${MODE}'
                targets: {t: }
                """))
        .isEmpty();
  }

  @Test
  void mistakesAreNot() {
    assertThat(objections(RouteConfig.class, "source: {file: {dir: a}}\nprimary_kye: id"))
        .singleElement()
        .asString()
        .contains("primary_kye");
    assertThat(objections(RouteConfig.class, "source: {file: {dir: a, settle: soon}}"))
        .isNotEmpty();
    assertThat(objections(RouteConfig.class, "source: {http: {url: a, paginator: {type: offset}}}"))
        .isNotEmpty();
  }
}
