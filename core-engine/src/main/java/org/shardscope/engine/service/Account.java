package org.shardscope.engine.service;

import java.security.SecureRandom;
import java.util.HexFormat;

/** A user name and its generated password. */
public record Account(String user, String password) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** The password has 32 characters, the most that MySQL's replication accepts. */
    public static Account generate(String user) {
        byte[] secret = new byte[16];
        RANDOM.nextBytes(secret);
        return new Account(user, HexFormat.of().formatHex(secret));
    }

    /** The name as account statements spell it. */
    public String sqlName() {
        return "'" + user + "'@'" + Loopback.HOST + "'";
    }

    public String createStatement() {
        return "CREATE USER IF NOT EXISTS " + sqlName() + " IDENTIFIED BY '" + password + "'";
    }

    @Override
    public String toString() {
        return user;
    }
}
