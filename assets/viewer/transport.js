// Data from the server. pages/viewer/packets.py describes the binary form.

/** The response, or an Error that carries the server's own sentence. A query too long for an address is posted. */
export async function request(url, options) {
  const [address, longQuery] = url.split("#");
  const posting = longQuery && { method: "POST", body: new URLSearchParams(longQuery) };
  const response = await fetch(address, { ...options, ...posting }).catch((error) => {
    throw error.name === "AbortError"
      ? error
      : new Error("The server does not answer. Reload the page once it runs again.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The server could not send this (status ${response.status}).`);
}

export async function requestJson(url, options) {
  return (await request(url, options)).json();
}

/** Each packet of a response, as soon as its last byte has arrived. */
export async function* packets(url, options) {
  const reader = (await request(url, options)).body.getReader();
  let spare = new Uint8Array(0);

  async function take(length) {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      if (!spare.length) {
        const { value, done } = await reader.read();
        if (done) return null;
        spare = value;
      }
      const part = spare.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      spare = spare.subarray(part.length);
    }
    return bytes.buffer;
  }

  for (let lengths; (lengths = await take(8));) {
    const [headerLength, bodyLength] = new Uint32Array(lengths);
    const [header, body] = [await take(headerLength), await take(bodyLength)];
    if (!header || !body) throw new Error("The connection to the server broke off. Reload the page.");
    yield { header: JSON.parse(new TextDecoder().decode(header)), body };
  }
}

export function asPacket(header, arrays) {
  const [text, body] = [new Blob([JSON.stringify(header)]), new Blob(arrays)];
  return new Blob([new Uint32Array([text.size, body.size]), text, body]);
}

export function fromBase64(text, ArrayType) {
  if (Uint8Array.fromBase64) return new ArrayType(Uint8Array.fromBase64(text, { alphabet: "base64url" }).buffer);
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new ArrayType(bytes.buffer);
}
