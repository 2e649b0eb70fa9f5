/** The licence of DB-IP's database asks for this link wherever its data is shown. */
export function CityCredit() {
  return (
    <a href="https://db-ip.com" target="_blank" rel="noopener noreferrer">
      IP Geolocation by DB-IP
    </a>
  );
}
