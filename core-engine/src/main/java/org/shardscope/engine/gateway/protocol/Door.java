package org.shardscope.engine.gateway.protocol;

import org.shardscope.engine.gateway.session.GatewayServices;
import org.shardscope.engine.tablet.Account;

/** What stands between a socket and a session: the one account, TLS, and the services behind them. */
public record Door(Account account, Tls tls, GatewayServices services) {}
