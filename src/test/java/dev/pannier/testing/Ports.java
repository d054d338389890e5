package dev.pannier.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/**
 * Ports for a server that is yet to start, or for an address at which nobody is to answer.
 *
 * <p>A port that the system chose and that was released again would not do: the system may give it
 * to a server of another test, in this JVM or in one beside it. These lie below the range that
 * Linux, macOS and Windows choose from. The UDP port of the same number is held until the JVM ends,
 * which tells the other JVMs that it is taken.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int LAST = 32_767;
  private static final List<DatagramSocket> RESERVATIONS = new ArrayList<>();
  private static int next = FIRST;

  private Ports() {}

  /** A TCP port of loopback that no other test is given. */
  public static synchronized int reserve() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    while (next <= LAST) {
      int port = next++;
      try {
        RESERVATIONS.add(new DatagramSocket(port, loopback));
        new ServerSocket(port, 1, loopback).close();
        return port;
      } catch (IOException taken) {
        // Another JVM of the tests has it, or another program.
      }
    }
    throw new IllegalStateException("no port from %d to %d is free".formatted(FIRST, LAST));
  }
}
