/** What the engine's running parts share: their exception, loopback ports, accounts and HTTP pages. */
@NullMarked
package org.shardscope.engine.service;

import org.jspecify.annotations.NullMarked;
