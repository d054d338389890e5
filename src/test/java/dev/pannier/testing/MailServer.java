package dev.pannier.testing;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import java.time.Duration;

/** An SMTP server on loopback. */
public final class MailServer {
  private MailServer() {}

  public static GreenMail start() {
    ServerSetup setup = new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort();
    // Its own two seconds are too few on a busy machine.
    setup.setServerStartupTimeout(Duration.ofMinutes(1).toMillis());
    GreenMail mail = new GreenMail(setup);
    mail.start();
    return mail;
  }
}
