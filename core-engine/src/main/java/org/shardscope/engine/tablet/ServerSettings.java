package org.shardscope.engine.tablet;

import java.nio.file.Path;
import java.util.List;

/**
 * How to run one server.
 *
 * @param folder holds the server's data, temporary files and log
 * @param preferredPort replaced by a free port if it is taken or 0
 * @param root the account with every privilege
 * @param options further command-line options
 * @param firstStatements run once, unlogged, before a new server accepts a connection; safe to repeat
 * @param niceness how far below this process the server is scheduled
 */
record ServerSettings(
        Path folder,
        int preferredPort,
        Account root,
        List<String> options,
        List<String> firstStatements,
        int niceness) {}
