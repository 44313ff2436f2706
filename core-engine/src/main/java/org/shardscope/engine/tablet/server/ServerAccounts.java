package org.shardscope.engine.tablet.server;

import org.shardscope.engine.service.Account;

/** The accounts that every server of a cluster has: for control work, for clients' statements, and for replicas. */
public record ServerAccounts(Account root, Account gateway, Account replication) {
    public static ServerAccounts generate() {
        return new ServerAccounts(Account.generate("root"), Account.generate("vt_app"), Account.generate("vt_repl"));
    }
}
