package org.shardscope.engine.gateway.protocol;

import org.shardscope.engine.gateway.session.GatewayServices;
import org.shardscope.engine.service.Account;

/** What stands between a socket and a session: the one account, TLS, and the services behind them. */
public record ClientAdmission(Account account, GatewayTls tls, GatewayServices services) {}
