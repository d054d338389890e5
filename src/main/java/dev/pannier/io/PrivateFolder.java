package dev.pannier.io;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Makes a folder for its owner alone. One that exists keeps the permissions that it was given. */
public final class PrivateFolder {
  private PrivateFolder() {}

  public static Path create(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent == null || Files.isDirectory(folder)) {
      return folder;
    }
    if (!Files.isDirectory(parent)) {
      create(parent);
    }
    try {
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        return Files.createDirectory(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      restrict(Files.createDirectory(folder));
    } catch (FileAlreadyExistsException e) {
      // Another process may have been first.
      if (!Files.isDirectory(folder)) {
        throw e;
      }
    }
    return folder;
  }

  /** Windows has access lists instead, and there the files inside must inherit the entry. */
  private static void restrict(Path folder) throws IOException {
    AclFileAttributeView access = Files.getFileAttributeView(folder, AclFileAttributeView.class);
    if (access != null && Files.getFileStore(folder).supportsFileAttributeView("acl")) {
      access.setAcl(
          List.of(
              AclEntry.newBuilder()
                  .setType(AclEntryType.ALLOW)
                  .setPrincipal(access.getOwner())
                  .setPermissions(AclEntryPermission.values())
                  .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                  .build()));
    }
  }
}
