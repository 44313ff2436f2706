package org.shardscope.app.connections;

/** How far the window has come with its cluster. */
public sealed interface ConnectionState {
    /** Under way, at the given step. */
    record Opening(String step) implements ConnectionState {}

    record Open(ClusterConnection connection) implements ConnectionState {}

    record Failed(String reason) implements ConnectionState {}
}
