const find = (id) => document.getElementById(id);

async function post(path, data) {
  const answer = await fetch(path, { method: "POST", body: JSON.stringify(data) });
  return answer.json();
}

function row(product) {
  const item = document.createElement("li");
  item.innerHTML = '<b class="name"></b> <span class="price"></span> <button class="add">Add</button>';
  item.querySelector(".name").textContent = product.name;
  item.querySelector(".price").textContent = `$${product.price.toFixed(2)}`;
  item.querySelector(".add").onclick = async () => {
    const cart = await post("/api/cart", { id: product.id });
    find("count").textContent = `${cart.count} in cart`;
  };
  return item;
}

async function showProducts() {
  const products = await (await fetch("/api/products")).json();
  const show = () => {
    const key = find("sort").value;
    const wanted = products.filter((one) => one.name.toLowerCase().includes(find("search").value));
    find("products").replaceChildren(...wanted.sort((a, b) => (a[key] < b[key] ? -1 : 1)).map(row));
  };
  find("search").oninput = find("sort").onchange = show;
  show();
}

if (find("products")) showProducts();

find("save")?.addEventListener("click", async () => {
  find("status").textContent = (await post("/api/account", { town: find("town").value })).message;
});
