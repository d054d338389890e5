package dev.pannier.alert.channel;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.alert.Alert;
import dev.pannier.config.AlertConfig;
import dev.pannier.config.ServerConfig;
import dev.pannier.error.Failure;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.mail.MailComponent;
import org.apache.camel.component.mail.MailConfiguration;
import org.apache.camel.component.mail.MailEndpoint;

/** Sends alerts through Camel Mail. */
public final class EmailChannel {
  private static final int TLS_FROM_THE_START = 465;
  private static final String TIMEOUT_MILLIS = "10000";

  private EmailChannel() {}

  public static void send(CamelContext camel, AlertConfig.Email email, Alert alert) {
    try (ProducerTemplate template = camel.createProducerTemplate()) {
      template.sendBody(
          endpoint(camel, email, alert),
          alert.text() + "\n\nAt " + alert.at().truncatedTo(ChronoUnit.SECONDS) + "\n");
    } catch (IOException | RuntimeException e) {
      throw failure(email, "did not take it", requireNonNullElse(e.getCause(), e));
    }
  }

  /** Connects and signs in, as sending would, but sends nothing. */
  public static String check(AlertConfig.Email email) {
    try (Transport connection = Session.getInstance(transport(email)).getTransport("smtp")) {
      connection.connect(email.host(), email.port(), email.user(), email.password());
      String outcome = email.user() == null ? "answers" : "accepts the user";
      return "%s:%d %s".formatted(email.host(), email.port(), outcome);
    } catch (MessagingException e) {
      throw failure(email, "does not let Pannier in", e);
    }
  }

  private static Failure failure(AlertConfig.Email email, String outcome, Throwable cause) {
    String reason = cause.toString().replaceAll("\\s+", " ");
    return new Failure(
        "%s:%d %s (%s)".formatted(email.host(), email.port(), outcome, reason), cause);
  }

  /** Built by hand, so that no password or name is read as an option or a placeholder. */
  private static MailEndpoint endpoint(CamelContext camel, AlertConfig.Email email, Alert alert) {
    MailConfiguration configuration = new MailConfiguration(camel);
    configuration.configureProtocol("smtp");
    configuration.setHost(email.host());
    configuration.setPort(email.port());
    // Until there are recipients, Camel makes the user one, and fails if there is no user.
    configuration.setTo(String.join(",", email.to()));
    configuration.setUsername(email.user());
    configuration.setPassword(email.password());
    configuration.setFrom(email.from());
    configuration.setSubject(
        "Pannier: " + alert.route() + " " + alert.event().written().replace('_', ' '));
    configuration.setContentType("text/plain; charset=UTF-8");
    configuration.setAdditionalJavaMailProperties(transport(email));
    return new MailEndpoint(
        "smtp://pannier-alerts", camel.getComponent("smtp", MailComponent.class), configuration);
  }

  private static Properties transport(AlertConfig.Email email) {
    boolean allowed = requireNonNullElse(email.tls(), true);
    boolean required =
        requireNonNullElse(
            email.tls(), email.password() != null && !ServerConfig.isLoopback(email.host()));
    Properties properties = new Properties();
    properties.setProperty("mail.smtp.auth", String.valueOf(email.user() != null));
    properties.setProperty(
        "mail.smtp.ssl.enable", String.valueOf(allowed && email.port() == TLS_FROM_THE_START));
    properties.setProperty("mail.smtp.starttls.enable", String.valueOf(allowed));
    properties.setProperty("mail.smtp.starttls.required", String.valueOf(required));
    properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
    properties.setProperty("mail.smtp.connectiontimeout", TIMEOUT_MILLIS);
    properties.setProperty("mail.smtp.timeout", TIMEOUT_MILLIS);
    return properties;
  }
}
