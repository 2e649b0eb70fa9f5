// Usage: mail_networks.cjs ASN_PACKAGE OUTPUT
// Lists the addresses of the companies whose mail scanners open links with a browser's user agent. ASN_PACKAGE is
// the folder of @ip-location-db/asn, which gives the autonomous system (AS) that each range of addresses belongs to.
// Each line of the output is a range's first and last address. IPv4 comes before IPv6, and each ascends.

const fs = require("node:fs");
const path = require("node:path");
const writeIfChanged = require("./write_if_changed.cjs");

const [folder, output] = process.argv.slice(2);

// How the names of each company's autonomous systems start. None of the companies says which of them its scanners
// use, and a person who is taken for a scanner only has to press a button, so nearly all are included.
const COMPANIES = {
  Barracuda: /^Barracuda Networks\b/i,
  // With IronPort, and OpenDNS, whose Umbrella proxy fetches links. Not Webex or Cisco IoT, which scan no mail.
  Cisco: /^Cisco (Systems|OpenDNS|International)\b/i,
  Microsoft: /^Microsoft (Corporation|Limited|Deutschland|Singapore|\(China\))/i,
  Mimecast: /^Mimecast\b/i,
  Proofpoint: /^Proofpoint\b/i,
};

function ipv4Number(address) {
  return address.split(".").reduce((number, byte) => (number << 8n) + BigInt(byte), 0n);
}

function ipv6Number(address) {
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return groups.reduce((number, group) => (number << 16n) + BigInt(`0x${group}`), 0n);
}

// A row is the first address, the last, the AS's number, and its name, which is quoted if it holds a comma.
function readRanges(file, numberOf) {
  const rows = fs.readFileSync(path.join(folder, file), "latin1").matchAll(/^([^,\n]+),([^,\n]+),\d+,"?(.*)$/gm);
  const companies = Object.keys(COMPANIES);
  const ranges = [];
  for (const [, first, last, name] of rows) {
    const company = companies.find((one) => COMPANIES[one].test(name));
    if (company) ranges.push({ company, first, last, from: numberOf(first), to: numberOf(last) });
  }
  return ranges.sort((one, other) => Number(one.from - other.from));
}

function merged(ranges) {
  const result = [];
  for (const range of ranges) {
    const previous = result.at(-1);
    if (!previous || range.from > previous.to + 1n) result.push({ ...range });
    else if (range.to > previous.to) Object.assign(previous, { last: range.last, to: range.to });
  }
  return result;
}

const families = [readRanges("asn-ipv4.csv", ipv4Number), readRanges("asn-ipv6.csv", ipv6Number)];
for (const company of Object.keys(COMPANIES)) {
  if (!families.flat().some((range) => range.company === company)) {
    throw new Error(`${folder} has no addresses for ${company}: look up its new name, and change COMPANIES`);
  }
}

const lines = families.flatMap(merged).map(({ first, last }) => `${first} ${last}\n`);
writeIfChanged(output, lines.join(""));
