package org.shardscope.app.connections;

import java.nio.file.Path;

/**
 * Which connection this is.
 *
 * @param id stays when the profile is renamed, and is safe in a file's name
 * @param dataFolder for what the app keeps about this connection; it may not exist yet
 */
public record ConnectionIdentity(String id, String name, boolean production, Path dataFolder) {}
