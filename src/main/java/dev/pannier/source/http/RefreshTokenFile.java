package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pannier.config.Auth;
import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import dev.pannier.io.LockFile;
import dev.pannier.io.PrivateFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Keeps the refresh token that a server has put in place of the configured one. The configured one
 * gives the file its name and its key, so the file is of no use without the configuration.
 */
final class RefreshTokenFile {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Auth.OAuth2 client;
  private final String configured;
  private final Path folder;
  private final Path file;
  private final SecretKeySpec key;

  RefreshTokenFile(Path dataFolder, Auth.OAuth2 client, String configured) {
    String identity = String.join("\n", client.tokenUrl(), client.clientId(), configured);
    this.client = client;
    this.configured = configured;
    this.folder = dataFolder.resolve("tokens");
    this.file = folder.resolve(HexFormat.of().formatHex(sha256("name\n" + identity), 0, 16));
    this.key = new SecretKeySpec(sha256("key\n" + identity), "AES");
  }

  private static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Hands the newest token to one user at a time, and keeps the one that comes back. */
  void use(UnaryOperator<String> exchange) {
    try {
      PrivateFolder.create(folder);
      try (LockFile lock = LockFile.lock(Path.of(file + ".lock"), () -> {})) {
        String newest = Files.exists(file) ? read() : configured;
        String next = exchange.apply(newest);
        if (!next.equals(newest)) {
          write(next);
        }
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new Failure(
          "cannot keep the OAuth refresh token in %s: %s. Make the folder writable; if the file is damaged, set a new auth.refresh_token."
              .formatted(file, e),
          e);
    }
  }

  private String read() throws IOException, GeneralSecurityException {
    byte[] stored = Files.readAllBytes(file);
    Cipher cipher = cipher(Cipher.DECRYPT_MODE, stored);
    String token =
        new String(cipher.doFinal(stored, NONCE_BYTES, stored.length - NONCE_BYTES), UTF_8);
    Secrets.registerIssued(client, token);
    return token;
  }

  private void write(String token) throws IOException, GeneralSecurityException {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(token.getBytes(UTF_8));
    Path draft = Files.createTempFile(folder, null, null);
    try (FileChannel channel = FileChannel.open(draft, WRITE)) {
      channel.write(new ByteBuffer[] {ByteBuffer.wrap(nonce), ByteBuffer.wrap(sealed)});
      channel.force(true);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private Cipher cipher(int mode, byte[] nonceFirst) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonceFirst, 0, NONCE_BYTES));
    return cipher;
  }
}
