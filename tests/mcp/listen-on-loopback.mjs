// Loaded before the conformance suite, whose servers name no address and would listen on every interface.
import { Server } from 'node:net';

Server.prototype.listen = function (port, onListening) {
  // With a host, the address is known only a tick later, and the suite reads it at once.
  this._listen2('127.0.0.1', port, 4);
  return onListening ? this.once('listening', onListening) : this;
};
