package org.shardscope.app.connections;

/** How far the window has come with a profile. */
public sealed interface ConnectionState {
    record Closed() implements ConnectionState {}

    /** Under way, at the given step. */
    record Opening(String step) implements ConnectionState {}

    record Open(ClusterConnection connection) implements ConnectionState {}

    record Failed(Exception cause) implements ConnectionState {}
}
