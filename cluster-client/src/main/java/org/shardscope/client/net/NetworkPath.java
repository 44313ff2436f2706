package org.shardscope.client.net;

/** The way from this machine to a cluster's addresses: direct, or through a tunnel. */
public interface NetworkPath {
    NetworkPath DIRECT = address -> address;

    /** Where to open a socket in order to reach the address. */
    Address entrance(Address address) throws ConnectFailure;

    /** Why a connection to the address failed, given what its library threw. */
    default ConnectFailure explain(Address address, Throwable failure) {
        return ConnectFailure.within(failure).orElseGet(() -> Diagnosis.of(address, failure));
    }
}
