package org.shardscope.client.net;

/** The steps of connecting to a service, in order. */
public enum ConnectStage {
    /** Reading the certificates and keys on this machine. */
    FILES,
    REACH,
    /** TLS, or the check of an SSH server's key. */
    HANDSHAKE,
    /** The account or its password is refused. */
    LOGIN,
    /** The service answers, and refuses for a reason of its own. */
    SESSION
}
