package org.shardscope.engine.service;

import java.util.Optional;
import org.shardscope.client.throttler.KeyspaceCheck;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.service.StatusServer.Request;

/** {@code /throttler/check?keyspace=K&app=A}, which answers for the keyspace's worst shard. */
public final class KeyspaceCheckPage {
    public static final String PATH = "/throttler/check";

    private KeyspaceCheckPage() {}

    public static Page answer(KeyspaceThrottler throttler, Request request) {
        Optional<String> keyspace = request.first("keyspace");
        String app = request.first("app").orElse(KeyspaceThrottler.DEFAULT_APP);
        if (keyspace.isEmpty()) {
            return new Page(400, "Name the keyspace: " + PATH + "?keyspace=K&app=A\n");
        }
        if (Math.max(keyspace.get().length(), app.length()) > KeyspaceThrottler.MAX_NAME_LENGTH) {
            return new Page(400, "A name can have " + KeyspaceThrottler.MAX_NAME_LENGTH + " characters\n");
        }
        KeyspaceCheck check = throttler.check(keyspace.get(), app);
        return new Page(check.httpStatus(), check.toJson());
    }
}
