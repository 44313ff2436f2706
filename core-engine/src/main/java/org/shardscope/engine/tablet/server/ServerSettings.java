package org.shardscope.engine.tablet.server;

import java.util.List;
import org.shardscope.engine.service.Account;

/**
 * How to run one server.
 *
 * @param preferredPort replaced by a free port if it is taken or 0
 * @param root the account with every privilege
 * @param options further command-line options
 * @param firstStatements run once, unlogged, before a new server accepts a connection; safe to repeat
 * @param niceness how far below this process the server is scheduled
 */
public record ServerSettings(
        ServerFolder folder,
        int preferredPort,
        Account root,
        List<String> options,
        List<String> firstStatements,
        int niceness) {

    public ServerSettings withNiceness(int changed) {
        return new ServerSettings(folder, preferredPort, root, options, firstStatements, changed);
    }

    public ServerSettings onPort(int port) {
        return new ServerSettings(folder, port, root, options, firstStatements, niceness);
    }
}
